#include <bloomline_rocksdb.h>

int main(void) {
  rocksdb_options_t* options = rocksdb_options_create();
  bloomline_rocksdb_use_filter(options, "bloomline.auto:10", 0, NULL);
  const int32_t code = bloomline_rocksdb_verify_options(options, NULL);
  rocksdb_options_destroy(options);
  return code;
}
