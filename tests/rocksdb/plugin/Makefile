# Uses the plugin as RocksDB's Makefile does: each source is compiled alone.
include plugin/bloomline/bloomline.mk

objects := $(addsuffix .o,$(subst /,_,$(bloomline_SOURCES)))

plugin.so: $(objects)
	$(CXX) -shared -Wl,--no-undefined $^ -lrocksdb -o $@

%.o:
	$(CXX) -std=c++17 -fPIC -fno-rtti -Wall -Wextra -Wshadow -Werror $(bloomline_CXXFLAGS) \
	  -c plugin/bloomline/$(source) -o $@

$(foreach file,$(bloomline_SOURCES),$(eval $(subst /,_,$(file)).o: source := $(file)))

list:
	@printf '%s\n' $(bloomline_SOURCES)
