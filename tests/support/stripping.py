"""Programs to build, strip and rebuild. `EDIT` marks where a later version does more."""

C_LIBRARY = r"""
#include <stdlib.h>
void *volatile pooled;
static inline __attribute__((always_inline)) void pool_grow(int size) { EDIT pooled = malloc(size); }
static __attribute__((noinline)) void pool_fill(int size)
{
    pool_grow(size);
    pool_grow(size + 1);
    pool_grow(size + 2);
}
void pool_open(int size)
{
    pool_fill(size);
    pool_grow(7 * size);
    pooled = NULL;
}
"""

# The signal and the coroutine each leave frames that are at no call.
C_PROGRAM = r"""
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>
void pool_open(int size);
void *volatile kept;
static inline __attribute__((always_inline)) void cache_add(int size) { EDIT kept = malloc(size); }
static inline __attribute__((always_inline)) void cache_warm(int size)
{
    cache_add(size);
    cache_add(2 * size);
}
static __attribute__((noinline)) void serve(int size)
{
    cache_warm(size);
    pool_open(size + 10);
    kept = NULL;
}
static void on_signal(int number) { cache_add(300 + number); }
static void coroutine(void) { cache_add(400); }
int main(int count, char **words)
{
    static char stack[1 << 18];
    ucontext_t here, there;
    serve(100 * count);
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    getcontext(&there);
    there.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
    there.uc_link = &here;
    makecontext(&there, coroutine, 0);
    swapcontext(&here, &there);
    return 0;
}
"""

CPP_PROGRAM = r"""
void *volatile kept;
namespace shop {
template <typename Item> struct Shelf {
    __attribute__((always_inline)) void stock(int count) { EDIT kept = new Item[count]; }
    __attribute__((noinline)) void refill(int count)
    {
        stock(count);
        stock(3 * count);
    }
};
struct Order {
    virtual void post(int count);
};
__attribute__((noinline)) void Order::post(int count)
{
    Shelf<long>().refill(count);
    Shelf<char>().refill(count);
    kept = new int;
}
}
int main(int count, char **)
{
    shop::Order *volatile order = new shop::Order;
    order->post(10 * count);
    return 0;
}
"""

RUST_PROGRAM = r"""
fn opaque<T>(value: T) -> T {
    let copy = unsafe { std::ptr::read_volatile(&value) };
    std::mem::forget(value);
    copy
}
mod index {
    #[inline(always)]
    fn page(size: usize) { EDIT std::mem::forget(super::opaque(vec![1u8; size])); }
    #[inline(never)]
    pub fn build(size: usize) {
        page(size);
        page(3 * size);
    }
}
fn main() {
    index::build(opaque(100));
    std::mem::forget(opaque(String::from("leaked")));
}
"""
