#include <bloomline/bloomline.h>

int main(void) {
  bloomline_builder* builder;
  bloomline_reader reader;
  char block[256];
  size_t size = 0;
  bloomline_builder_create(NULL, 0, &builder, NULL);
  bloomline_builder_add(builder, "added", 5);
  bloomline_builder_finish(builder, block, sizeof block, &size, NULL);
  bloomline_builder_destroy(builder);
  bloomline_reader_open(block, size, 0, &reader, NULL);
  return !bloomline_reader_may_contain(&reader, "added", 5) ||
         bloomline_reader_may_contain(&reader, "absent", 6);
}
