/* Masking the secrets of a command line. */
#include "support/test.h"

#include "base/memory.h"
#include "base/secrets.h"

static void assert_masks(const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_owned_text(secrets_mask(cases[i][0]), cases[i][1]);
        assert_owned_text(secrets_mask(cases[i][1]), cases[i][1]);
    }
}

TEST(values_with_the_name_of_a_secret_are_masked)
{
    static const char *const cases[][2] = {
        { "db --db-password=hunter2 -v", "db --db-password=*** -v" },
        { "db --password  hunter2 data", "db --password  *** data" },
        { "db -token -abc", "db -token ***" },
        { "env API_KEY=x PGPASSWORD=y MYSQL_PWD=z db",
          "env API_KEY=*** PGPASSWORD=*** MYSQL_PWD=*** db" },
        { "java -Dfoo.secret=x -Dssl.keyStorePassword=y Main",
          "java -Dfoo.secret=*** -Dssl.keyStorePassword=*** Main" },
        { "redis-server --requirepass x --masterauth y",
          "redis-server --requirepass *** --masterauth ***" },
        { "a --apikey=x --accessToken y --key2 z", "a --apikey=*** --accessToken *** --key2 ***" },
        { "a --api-keys x,y --secret-key-base=1", "a --api-keys *** --secret-key-base=***" },
        { "a --env=TOKEN=x --use-token=y", "a --env=TOKEN=*** --use-token=***" },
        { "a --passphrase two words --port 1", "a --passphrase *** --port 1" },
        { "a --config {\"password\": \"x y\",\"n\":1}", "a --config {\"password\": ***,\"n\":1}" },
        { "a -c {'password': 'x y', 'n': 1}", "a -c {'password': ***, 'n': 1}" },
        { "a --set password: x --ini token = y z", "a --set password: *** --ini token = *** z" },
        { "a -H Authorization: Bearer x -H X-Api-Key: y",
          "a -H Authorization: Bearer *** -H X-Api-Key: ***" },
        { "/bin/mysql -phunter2 shop", "/bin/mysql -p*** shop" },
        { "redis-cli -p 1 -a x ping", "redis-cli -p 1 -a *** ping" },
    };
    assert_masks(cases, COUNT_OF(cases));
}

TEST(quotes_hide_no_part_of_a_secret)
{
    static const char *const cases[][2] = {
        { "a --password='x y' b", "a --password=*** b" },
        { "a --password \"x \\\" y\" b", "a --password *** b" },
        { "a --password=x\\ y b", "a --password=*** b" },
        { "a --password=it's b", "a --password=*** b" },
        { "a --password='x'\\''y z' b", "a --password=*** b" },
        { "a --password='x y", "a --password=***" },
        { "a \"--password=x y\" b", "a \"--password=***\" b" },
        { "a \"--password\" \"x y\" b", "a \"--password\" *** b" },
        { "sh -c 'a --token=x' b", "sh -c 'a --token=***' b" },
        { "sh -c 'API_KEY=x exec a'", "sh -c 'API_KEY=*** exec a'" },
        { "sh -c 'a --token \"x y\" b'", "sh -c 'a --token *** b'" },
        { "sh -c \"a --token=\\\"x y\\\" b\"", "sh -c \"a --token=*** b\"" },
        { "sh -c cd /;\nSECRET=x\na", "sh -c cd /;\nSECRET=***\na" },
    };
    assert_masks(cases, COUNT_OF(cases));
}

TEST(urls_lose_their_passwords)
{
    static const char *const cases[][2] = {
        { "a --db=postgres://me:x@db:5432/shop", "a --db=postgres://me:***@db:5432/shop" },
        { "a redis://:x@y/z@db", "a redis://:***@db" },
        { "a redis://:x/y@db/0", "a redis://:***@db/0" },
        { "a amqp://a:x@one,amqp://b:y@two", "a amqp://a:***@one,amqp://b:***@two" },
        { "a https://0123456789abcdefghij@git/r", "a https://***@git/r" },
        { "a db://h/s?user=me&password=x&ssl=1", "a db://h/s?user=me&password=***&ssl=1" },
    };
    assert_masks(cases, COUNT_OF(cases));
}

TEST(innocent_options_stay_readable)
{
    static const char *const cases[] = {
        "a --keyboard=us --max-tokens 5 --tokens 5 --tokenizer bpe --author me --passes 2",
        "a --key-file /etc/k.pem --key_buffer_size=8M --sort-key name --bypass cache",
        "a --no-password shop --password --port 1 --token -v --key= --secret",
        "PWD=/srv a -p 80 -a x key value /run/secret.zst: Key::Token auth:8080",
        "a http://host:8080/a@b ssh://git@host/r http://[::1]:80/",
        "",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_text(secrets_mask(cases[i]), cases[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_with_the_name_of_a_secret_are_masked),
        cmocka_unit_test(quotes_hide_no_part_of_a_secret),
        cmocka_unit_test(urls_lose_their_passwords),
        cmocka_unit_test(innocent_options_stay_readable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
