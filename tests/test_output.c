#include "support/check.h"

#include "output.h"

#include <stdlib.h>
#include <string.h>

static void assert_printed(void (*print)(FILE *, const char *), const char *text,
                           const char *want) {
    char got[256] = "";
    FILE *file = tmpfile();
    assert_non_null(file);
    print(file, text);
    rewind(file);
    assert_int_equal(fread(got, 1, sizeof got - 1, file), strlen(want));
    assert_int_equal(fclose(file), 0);
    assert_string_equal(got, want);
}

static void numbers_are_short(void **state) {
    (void)state;
    assert_string_equal(number_text(84).text, "84");
    assert_string_equal(number_text(0.98f).text, "0.98");
    assert_string_equal(number_text(-8000000).text, "-8000000");
    assert_string_equal(number_text(83.99999f).text, "83.99999");
    assert_string_equal(number_text(1e-20f).text, "1e-20");
    assert_string_equal(number_text(NAN).text, "null");
    assert_string_equal(number_text(-INFINITY).text, "null");
}

static void numbers_read_back_exactly(void **state) {
    (void)state;
    Rng rng = {1};
    for (int i = 0; i < 50000; i++) {
        const uint32_t bits = rng_next(&rng);
        float value;
        memcpy(&value, &bits, sizeof value);
        if (!isfinite(value)) continue;
        const float read = (float)strtod(number_text(value).text, NULL);
        assert_memory_equal(&read, &value, sizeof value);
    }
}

static void text_cannot_break_out(void **state) {
    (void)state;
    assert_printed(print_json_string, "a\"b\\c\n\u2028é", "\"a\\\"b\\\\c\\u000a\\u2028é\"");
    assert_printed(print_json_string, NULL, "\"\"");
    assert_printed(print_xml_text, "<a b=\"&\">\x01", "&#60;a b=&#34;&#38;&#34;&#62;\uFFFD");
    assert_printed(print_plain_text, "\x1b[2J地図😀", "\uFFFD[2J地図😀");
}

static void bytes_that_are_not_utf8_are_replaced(void **state) {
    (void)state;
    assert_printed(print_plain_text, "caf\xE9", "caf\uFFFD");
    assert_printed(print_plain_text, "\xC0\xAF", "\uFFFD\uFFFD");
    assert_printed(print_xml_text, "\xED\xA0\x80", "\uFFFD\uFFFD\uFFFD");
    assert_printed(print_json_string, "\xF4\x90\x80\x80", "\"\uFFFD\uFFFD\uFFFD\uFFFD\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short),
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(text_cannot_break_out),
        cmocka_unit_test(bytes_that_are_not_utf8_are_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
