#include <bloomline_files.h>
#include <string.h>

int main(void) {
  bloomline_filter* filter;
  const char* why;
  return bloomline_filter_open_file("no-such-file", NULL, &filter, &why) ==
             BLOOMLINE_OK ||
         strcmp(why, "ok") == 0;
}
