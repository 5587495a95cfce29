"""Writes pprof profiles."""

SAMPLE_TYPE, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING = range(1, 7)
DROP_FRAMES, KEEP_FRAMES, COMMENT, DEFAULT_SAMPLE_TYPE = 7, 8, 13, 14


def varint(number):
    number %= 1 << 64
    groups = bytearray()
    while number >= 0x80:
        groups.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes(groups) + bytes([number])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def message(*values):
    """The values become the fields 1, 2, 3 and so on."""
    return b"".join(field(number, value) for number, value in enumerate(values, 1))


class Profile:
    """Sample types are "name/unit". A stack is "main;parse+token", outermost first, where + joins
    a function to one that is inlined in it, and a ? is code without symbols."""

    def __init__(self, *sample_types, id_step=1, packed=True):
        self.strings = {"": 0}
        self.ids = {LOCATION: {}, FUNCTION: {}}
        self.id_step, self.packed = id_step, packed
        self.fields = [
            field(SAMPLE_TYPE, message(*map(self.string, text.split("/")))) for text in sample_types
        ]
        self.fields.append(field(MAPPING, message(1, 0x1000, 0x2000, 0, self.string("/bin/app"))))

    def string(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def set(self, number, text):
        self.fields.append(field(number, self.string(text)))
        return self

    def _define(self, table, key, make):
        ids = self.ids[table]
        if key not in ids:
            ids[key] = (len(ids) + 1) * self.id_step
            self.fields.append(field(table, make(ids[key])))
        return ids[key]

    def _line(self, text):
        """A function's name, and perhaps " at FILE:LINE"."""
        name, _, place = text.partition(" at ")
        file, _, line = place.partition(":")
        names = self.string(name), 0, self.string(file)
        function = self._define(FUNCTION, (name, file), lambda id: message(id, *names))
        return field(4, message(function, int(line or 0)))

    def _location(self, text):
        def make(id):
            inlined = [] if text == "?" else reversed(text.split("+"))
            return message(id, 1, 0x1000) + b"".join(map(self._line, inlined))

        return self._define(LOCATION, text, make)

    def _repeated(self, number, values):
        if self.packed:
            return field(number, b"".join(map(varint, values)))
        return b"".join(field(number, value) for value in values)

    def _label(self, key, value):
        content = (0, value) if isinstance(value, int) else (self.string(value),)
        return field(3, message(self.string(key), *content))

    def add(self, stack, *values, **labels):
        locations = [self._location(text) for text in reversed(stack.split(";")) if text]
        sample = self._repeated(1, locations) + self._repeated(2, values)
        sample += b"".join(self._label(key, value) for key, value in labels.items())
        self.fields.append(field(SAMPLE, sample))
        return self

    def string_table(self):
        return b"".join(field(STRING, text.encode()) for text in self.strings)

    def __bytes__(self):
        return b"".join(self.fields) + self.string_table()
