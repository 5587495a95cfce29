// A million call nodes: compiling this takes clang through deep template instantiation and then
// the whole optimiser. It is never run.
#include <fstream>
#include <future>
#include <iostream>
#include <regex>
#include <unordered_map>

using Counts = std::unordered_map<std::string, int>;

static Counts count_words(const char *path)
{
    const std::regex word("[[:alpha:]]+");
    std::ifstream file(path);
    Counts counts;
    for (std::string line; std::getline(file, line);)
        for (std::sregex_iterator match(line.begin(), line.end(), word), end; match != end; ++match)
            counts[match->str()]++;
    return counts;
}

int main(int argc, char **argv)
{
    std::vector<std::future<Counts>> jobs;
    for (int i = 1; i < argc; i++)
        jobs.push_back(std::async(count_words, argv[i]));
    for (auto &job : jobs)
        for (const auto &[word, count] : job.get())
            std::cout << count << ' ' << word << '\n';
}
