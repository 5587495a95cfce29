// Four threads serve orders, and each order stays in the audit trail.
#include <chrono>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace shop {

class Audit {
public:
    void remember(const std::string &order)
    {
        std::lock_guard<std::mutex> guard(mutex);
        trail.push_back(order);
    }

private:
    std::mutex mutex;
    std::list<std::string> trail;
};

void serve(Audit &audit)
{
    std::vector<char> buffer(250000);
    for (int i = 0; i < 200; i++) {
        audit.remember(std::string(2000, 'o'));
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

} // namespace shop

int main()
{
    shop::Audit audit;
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; i++)
        threads.emplace_back(shop::serve, std::ref(audit));
    for (std::thread &thread : threads)
        thread.join();
}
