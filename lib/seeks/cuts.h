#ifndef BLOOMLINE_SEEKS_CUTS_H_
#define BLOOMLINE_SEEKS_CUTS_H_

// Decides which keys get an entry. An *entry* is the start of a key's bits. A
// key's *depth* counts its bits up to and including the first in which it
// differs from the key before; the first key's is 0. An entry ends `precision`
// bits past its own depth or the next entry's, whichever is greater:
//
//   key   bits                  depth   entry at precision 2
//   A     0001 1101 0110 0101   0       0001 1
//   B     0010 0110 1011 0001   3       0010 0
//   C     1101 0011 1010 1100   1       110
//   D     1101 0011 1010 1101   16      shares the entry of C
//
// Telling C from D would take 14 more bits that both have, and would help only
// the few seeks that fall beside them. So they share an entry, as do the rows
// of one long id.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "seeks/bit_string.h"

namespace bloomline::seeks {

struct Cut {
  uint32_t key;  // An index into the keys.
  uint32_t depth;
};

// Takes the cuts of ascending keys with no repeats, and removes those of the
// keys that are to share the entry before. May throw std::bad_alloc.
void ShareEntries(size_t precision, std::vector<Cut>* cuts);

}  // namespace bloomline::seeks

#endif  // BLOOMLINE_SEEKS_CUTS_H_
