"""One module a format, each comparing stackdive with known answers. Start with ./run."""
