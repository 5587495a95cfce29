-- Tens of millions of events from a few thousand stacks: text functions allocate for every row.
CREATE TABLE orders (number INTEGER PRIMARY KEY, customer TEXT, note TEXT);

INSERT INTO orders
SELECT value,
       lower(printf('Customer-%x@%s.example', value * 2654435761 % 65521, hex(value % 97))),
       replace(hex(zeroblob(value % 40)), '00', 'ab') || quote(value)
FROM generate_series(1, 2000000);

SELECT count(DISTINCT upper(customer) || substr(note, 1, 6)),
       max(length(trim(replace(note, 'b', '-'), 'a')))
FROM orders;
