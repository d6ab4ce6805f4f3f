#ifndef BLOOMLINE_ROCKSDB_SRC_API_REGISTRATION_H_
#define BLOOMLINE_ROCKSDB_SRC_API_REGISTRATION_H_

#include <rocksdb/utilities/object_registry.h>

#include <memory>
#include <string>

#include "budget/listener.h"

namespace bloomline::internal {

// Adds the factories that make our policies, budgets and scan filters by name.
void AddFactories(rocksdb::ObjectLibrary& library);

// Makes "listeners=bloomline" give this subclass of BudgetListener.
template <typename Listener>
void AddListenerFactory(rocksdb::ObjectLibrary& library) {
  library.AddFactory<rocksdb::EventListener>(
      BudgetListener::kClassName(),
      [](const std::string& /*name*/,
         std::unique_ptr<rocksdb::EventListener>* listener,
         std::string* /*error*/) {
        *listener = std::make_unique<Listener>();
        return listener->get();
      });
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_API_REGISTRATION_H_
