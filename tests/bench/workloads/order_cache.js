// Usage: node order_cache.js FILE
// Fills a cache that never evicts and a list a million long, and writes a heap snapshot.
class Item {
  constructor(order, position) {
    this.article = `article-${(order * 7 + position) % 50000}`;
    this.price = order / 100 + position;
  }
}

class Order {
  constructor(id) {
    this.id = id;
    this.customer = { name: `customer-${id}`, tags: [id % 7, id % 11] };
    this.items = [0, 1, 2].map((position) => new Item(id, position));
    this.cancel = () => globalThis.orders.delete(id);
  }
}

class AuditEntry {
  constructor(previous) {
    this.previous = previous;
  }
}

globalThis.orders = new Map();
for (let id = 0; id < 200000; id++) globalThis.orders.set(id, new Order(id));
globalThis.audit = null;
for (let i = 0; i < 1000000; i++) globalThis.audit = new AuditEntry(globalThis.audit);
require('v8').writeHeapSnapshot(process.argv[2]);
