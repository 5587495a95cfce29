// A pretend thumbnail server, written to be profiled. It answers a fixed series of requests and
// has the memory habits of a real service:
//
//   start-up cost   Server loads its settings, a font and a colour profile
//   a plateau       the cache of thumbnails fills and then evicts
//   a spike         one request asks for a huge panorama
//   a leak          Exif::parse loses its buffer when a photo's metadata is corrupt
//   a smaller one   Watermark::apply never releases its glyph runs
//   silent growth   AccessLog keeps every line, but frees them at exit
//   temporaries     headers are split and lower-cased through short-lived strings
//   recursion       Palette::split halves the colours until few are left

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

// heaptrack copies these into the trace.
extern "C" const char *__lsan_default_suppressions()
{
    return "leak:icc_load_profile\n";
}

// Stand-ins for C libraries. The first two keep their tables for the life of the process.
extern "C" {
void *icc_load_profile()
{
    return calloc(3 * 4096, sizeof(float));
}

void *font_open_face(size_t glyph_count)
{
    return calloc(glyph_count, 96);
}

char *font_shape_text(const char *text)
{
    return static_cast<char *>(calloc(strlen(text), 24));
}
}

namespace http
{
struct Request {
    std::string path;
    std::map<std::string, std::string> headers;
};

std::string lower_case(std::string text)
{
    std::transform(text.begin(), text.end(), text.begin(), ::tolower);
    return text;
}

void parse_header(Request &request, const std::string &line)
{
    size_t colon = line.find(": ");
    request.headers[lower_case(line.substr(0, colon))] = lower_case(line.substr(colon + 2));
}

Request parse_request(const std::string &text)
{
    Request request;
    std::istringstream lines(text);
    std::string method, line;
    lines >> method >> request.path >> line >> std::ws;
    while (std::getline(lines, line))
        parse_header(request, line);
    return request;
}

class AccessLog
{
  public:
    void append(const Request &request, size_t bytes)
    {
        lines.push_back(request.path + " " + std::to_string(bytes) + " " +
                        request.headers.at("user-agent"));
    }

  private:
    std::list<std::string> lines;
};
} // namespace http

namespace img
{
template <typename Pixel> struct Image {
    Image(size_t width, size_t height) : width(width), height(height), pixels(width * height)
    {
    }

    size_t width, height;
    std::vector<Pixel> pixels;
};

using Rgba = uint32_t;
using Bytes = std::vector<uint8_t>;

struct Exif {
    // Returns the orientation, or 0 if the metadata is corrupt.
    static int parse(unsigned photo)
    {
        char *segment = static_cast<char *>(calloc(1, 2048 + photo % 5 * 512));
        if (photo % 6 == 1)
            return 0; // the leak
        int orientation = 1 + segment[0];
        free(segment);
        return orientation;
    }
};

Image<Rgba> decode_jpeg(unsigned photo, size_t width, size_t height)
{
    Rgba orientation = Exif::parse(photo);
    Image<Rgba> image(width, height);
    for (size_t i = 0; i < image.pixels.size(); i += 61)
        image.pixels[i] = i * photo + orientation;
    return image;
}

template <typename Pixel> Image<Pixel> resize(const Image<Pixel> &source, size_t side)
{
    Image<Pixel> result(side, side);
    for (size_t i = 0; i < result.pixels.size(); i++)
        result.pixels[i] = source.pixels[i * source.pixels.size() / result.pixels.size()];
    return result;
}

struct Palette {
    void split(std::vector<Rgba> box, int levels)
    {
        auto middle = box.begin() + box.size() / 2;
        if (levels == 0) {
            colours.push_back(*middle);
            return;
        }
        split({ box.begin(), middle }, levels - 1);
        split({ middle, box.end() }, levels - 1);
    }

    std::vector<Rgba> colours;
};

Bytes encode_png(const Image<Rgba> &image)
{
    Palette palette;
    palette.split(image.pixels, 3);
    return Bytes(image.pixels.size() + palette.colours.size() * sizeof(Rgba));
}

struct Watermark {
    static void apply(Image<Rgba> &image, const std::string &owner)
    {
        char *glyphs = font_shape_text(("(c) " + owner).c_str());
        image.pixels.back() ^= glyphs[0];
    }
};
} // namespace img

namespace thumbd
{
template <typename Key, typename Value> class LruCache
{
  public:
    explicit LruCache(size_t capacity) : capacity(capacity)
    {
    }

    const Value *find(const Key &key)
    {
        auto found = index.find(key);
        if (found == index.end())
            return nullptr;
        entries.splice(entries.begin(), entries, found->second);
        return &found->second->second;
    }

    const Value *insert(const Key &key, const Value &value)
    {
        if (entries.size() == capacity) {
            index.erase(entries.back().first);
            entries.pop_back();
        }
        entries.emplace_front(key, value);
        index[key] = entries.begin();
        return &entries.front().second;
    }

  private:
    using Entries = std::list<std::pair<Key, Value>>;
    size_t capacity;
    Entries entries;
    std::unordered_map<Key, typename Entries::iterator> index;
};

class Server
{
  public:
    Server() : profile(icc_load_profile()), font(font_open_face(900))
    {
        load_albums();
    }

    void handle(const std::string &text)
    {
        http::Request request = http::parse_request(text);
        unsigned photo = std::stoul(request.path.substr(request.path.rfind('/') + 1));
        const img::Bytes *body = cache.find(request.path);
        if (!body) {
            bool is_panorama = request.path.find("/panorama/") == 0;
            body = cache.insert(request.path, is_panorama ? stitch(photo) : render(photo));
        }
        log.append(request, body->size());
    }

  private:
    void load_albums()
    {
        for (unsigned album = 0; album < ALBUM_COUNT; album++)
            owners[album] = "photographer-" + std::to_string(album) + "@example.org";
    }

    img::Bytes render(unsigned photo)
    {
        auto thumbnail = img::resize(img::decode_jpeg(photo, 320, 240), 96);
        if (photo % 4 == 0)
            img::Watermark::apply(thumbnail, owners[photo % ALBUM_COUNT]);
        return img::encode_png(thumbnail);
    }

    img::Bytes stitch(unsigned first_photo)
    {
        std::vector<img::Image<img::Rgba>> tiles;
        for (unsigned tile = 0; tile < 6; tile++) {
            tiles.push_back(img::decode_jpeg(first_photo + tile, 640, 480));
            std::this_thread::sleep_for(std::chrono::milliseconds(25));
        }
        return img::encode_png(img::resize(tiles.front(), 128));
    }

    static constexpr unsigned ALBUM_COUNT = 4000;
    void *profile;
    void *font;
    std::map<unsigned, std::string> owners;
    LruCache<std::string, img::Bytes> cache{ 300 };
    http::AccessLog log;
};

std::string receive(const std::string &path)
{
    std::this_thread::sleep_for(std::chrono::microseconds(700));
    return "GET " + path + " HTTP/1.1\nHost: thumbnails.example.org\n" +
           "Accept: image/png,image/*;q=0.8\n" +
           "User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0\n";
}

void serve(Server &server, unsigned request_count)
{
    std::minstd_rand random;
    for (unsigned number = 0; number < request_count; number++) {
        std::string route = number == request_count * 3 / 5 ? "/panorama/" : "/photos/thumbnail/";
        server.handle(receive(route + std::to_string(random() % 2000)));
    }
}
} // namespace thumbd

int main(int argc, char **argv)
{
    if (argc != 3 || strcmp(argv[1], "--requests") != 0) {
        std::cerr << "usage: thumbd --requests COUNT\n";
        return 2;
    }
    thumbd::Server server;
    thumbd::serve(server, std::stoul(argv[2]));
}
