#include <bloomline_redis.h>

int main(void) {
  bloomline_redis_client* client;
  return bloomline_redis_client_create(NULL, &client, NULL) !=
         BLOOMLINE_INVALID_ARGUMENT;
}
