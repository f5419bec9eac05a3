// Numbers and texts as they travel between the judge and the runtime. `testgen/src/recorded/wire.rs` is the other end.
// A number is folded so that its sign is its lowest bit, and takes seven bits a byte. A text or a list has its length first.

using Bits = unsigned __int128;

struct Unpacker {
    const char *at = nullptr, *end = nullptr;

    bool is_done() const { return at >= end; }

    Number number() {
        Bits bits = 0;
        for (int shift = 0; at < end; shift += 7) {
            uint8_t byte = uint8_t(*at++);
            bits |= Bits(byte & 127) << shift;
            if (byte < 128) break;
        }
        return Number(bits >> 1) ^ -Number(bits & 1);
    }

    size_t count() { return size_t(number()); }

    std::string_view text() {
        size_t length = count();
        at += length;
        return {at - length, length};
    }
};

struct Packer {
    std::string bytes;

    void number(Number value) {
        Bits bits = Bits(value) << 1 ^ Bits(value >> 127);
        for (; bits >= 128; bits >>= 7) bytes += char(bits | 128);
        bytes += char(bits);
    }

    void text(std::string_view value) {
        number(Number(value.size()));
        bytes += value;
    }

    void send(int descriptor) const {
        for (size_t sent = 0; sent < bytes.size();) {
            ssize_t more = write(descriptor, bytes.data() + sent, bytes.size() - sent);
            if (more <= 0) return;
            sent += size_t(more);
        }
    }
};
