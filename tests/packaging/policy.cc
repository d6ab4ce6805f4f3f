#include <bloomline/rocksdb.h>

int main() {
  rocksdb::BlockBasedTableOptions table;
  if (!bloomline::UseFilter("bloomline.auto:10", &table).ok()) return 1;
  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  return !bloomline::VerifyFilterPolicy(options).ok();
}
