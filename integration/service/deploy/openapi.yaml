openapi: 3.0.3
info:
  title: bloomline-serve
  version: "1"
  description: >
    Membership filters shared over Redis. Once an add has succeeded, no query
    answers "absent" for its keys. Treat "unknown", and any error, as "maybe".
  license: {name: Apache-2.0}
servers: [{url: "http://127.0.0.1:8080"}]
security: [{token: []}]

paths:
  /v1/filters:
    get:
      operationId: list
      summary: List the filters in Redis, whatever their secrets (admin). It scans every primary.
      responses:
        "200":
          description: Their names, in byte order.
          content:
            application/json:
              schema:
                type: object
                required: [filters]
                properties:
                  filters:
                    type: array
                    items: {type: string}
        default: {$ref: "#/components/responses/Error"}

  /v1/filters/{name}:
    parameters: [$ref: "#/components/parameters/name"]
    put:
      operationId: create
      summary: Make an empty filter (admin). By default it has a rate of 0.01 and trusts primaries.
      description: A taken name gives already_exists, or needs_rebuild while it has no contents.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [$ref: "#/components/schemas/Settings", required: [capacity]]
      responses:
        "201":
          description: Created.
          content:
            application/json:
              schema: {type: object}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: inspect
      summary: Read a filter's statistics.
      responses:
        "200":
          description: The fill, keys and rate come from a sample, and are null if no shard answers.
          content:
            application/json:
              schema:
                type: object
                properties:
                  bytes: {type: integer}
                  capacity: {type: integer}
                  estimated_keys: {type: integer, nullable: true}
                  probes: {type: integer}
                  fill: {type: number, nullable: true}
                  target_rate: {type: number}
                  rate: {type: number, nullable: true}
                  saturated: {type: boolean}
                  trust: {type: string, description: "primary or replicas. Later releases may add others."}
                  shards: {type: integer}
                  unknown_shards: {type: integer}
                  replicas: {type: integer, description: "The fewest that a shard has which are trusted, and could take over now."}
                  rebuilding: {type: boolean}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: drop
      summary: Delete a filter (admin).
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                force:
                  type: boolean
                  default: false
                  description: Without it, a filter that was made with another secret gives misconfigured.
      responses:
        "204":
          description: Deleted. There is a warning if the filter was made with another secret.
          headers:
            Bloomline-Warning: {$ref: "#/components/headers/Warning"}
        default: {$ref: "#/components/responses/Error"}

  /v1/filters/{name}/add:
    parameters: [$ref: "#/components/parameters/name"]
    post:
      operationId: add
      summary: Add keys, after writing them to your source of truth. It is safe to repeat.
      requestBody: {$ref: "#/components/requestBodies/Keys"}
      responses:
        "200": {$ref: "#/components/responses/Added"}
        default: {$ref: "#/components/responses/Error"}

  /v1/filters/{name}/query:
    parameters: [$ref: "#/components/parameters/name"]
    post:
      operationId: query
      summary: Ask which keys may be present.
      requestBody: {$ref: "#/components/requestBodies/Keys"}
      responses:
        "200":
          description: One answer for each key, in order, even while Redis is down.
          content:
            application/json:
              schema:
                type: object
                required: [answers]
                properties:
                  answers:
                    type: array
                    items: {type: string, enum: [absent, maybe, unknown]}
                  cause: {type: string, description: Why some answer is unknown.}
        default: {$ref: "#/components/responses/Error"}

  /v1/filters/{name}/reset:
    parameters: [$ref: "#/components/parameters/name"]
    post:
      operationId: reset
      summary: Forget all keys (admin).
      responses:
        "204": {description: Emptied.}
        default: {$ref: "#/components/responses/Error"}

  /v1/filters/{name}/rebuilds:
    parameters: [$ref: "#/components/parameters/name"]
    post:
      operationId: begin_rebuild
      summary: Begin a rebuild, and end any other (admin). Read your source only after this returns.
      requestBody:
        description: What is left out stays as it is.
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Settings"}
      responses:
        "201":
          description: Begun. The Location header is the rebuild's path.
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties:
                  id: {type: string}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: abort_any_rebuild
      summary: Discard the rebuild in progress, if there is one, whoever began it (admin).
      responses:
        "204": {description: No rebuild is open.}
        default: {$ref: "#/components/responses/Error"}

  /v1/filters/{name}/rebuilds/{id}/add:
    parameters: [$ref: "#/components/parameters/name", $ref: "#/components/parameters/id"]
    post:
      operationId: add_to_rebuild
      summary: Send a batch of the source's keys (admin). Batches may be repeated, or sent side by side.
      requestBody: {$ref: "#/components/requestBodies/Keys"}
      responses:
        "200": {$ref: "#/components/responses/Added"}
        default: {$ref: "#/components/responses/Error"}

  /v1/filters/{name}/rebuilds/{id}/commit:
    parameters: [$ref: "#/components/parameters/name", $ref: "#/components/parameters/id"]
    post:
      operationId: commit_rebuild
      summary: Switch to the new contents, once every batch has succeeded (admin). It is safe to repeat.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                min_keys:
                  type: integer
                  minimum: 0
                  description: >
                    With fewer distinct keys the commit gives limit_exceeded, and the rebuild stays open.
                    They are estimated, so leave a margin. The default is half of the keys that it replaces,
                    or half of the capacity if the filter is new or was lost.
      responses:
        "204":
          description: Switched. There is a warning if min_keys allowed under half as many keys as before.
          headers:
            Bloomline-Warning: {$ref: "#/components/headers/Warning"}
        default: {$ref: "#/components/responses/Error"}

  /v1/filters/{name}/rebuilds/{id}:
    parameters: [$ref: "#/components/parameters/name", $ref: "#/components/parameters/id"]
    delete:
      operationId: abort_rebuild
      summary: Discard the new contents (admin).
      responses:
        "204": {description: Discarded.}
        default: {$ref: "#/components/responses/Error"}

  /metrics:
    get:
      operationId: metrics
      summary: Read the metrics.
      responses:
        "200": {description: Prometheus's text format.}
        default: {$ref: "#/components/responses/Error"}

  /healthz:
    get:
      operationId: health
      summary: Check that the process is serving.
      security: []
      responses:
        "200": {description: It is.}

  /readyz:
    get:
      operationId: ready
      summary: Check that Redis can be reached.
      security: []
      responses:
        "200": {description: A node answers.}
        "503": {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    name:
      name: name
      in: path
      required: true
      schema: {type: string, pattern: "^[A-Za-z0-9_-][A-Za-z0-9._-]{0,99}$"}
    id:
      name: id
      in: path
      required: true
      schema: {type: string, pattern: "^[0-9a-f]{16}$"}

  headers:
    Warning:
      description: Present if force or min_keys allowed what is otherwise refused.
      schema: {type: string}

  requestBodies:
    Keys:
      required: true
      description: By default at most 10,000 keys and 4 MiB.
      content:
        application/json:
          schema:
            type: object
            required: [keys]
            additionalProperties: false
            properties:
              keys:
                type: array
                items: {type: string}
              key_format:
                type: string
                enum: [text, hex]
                default: text
                description: A key is the string's UTF-8 bytes, or the bytes that its hex digits spell.

  schemas:
    Settings:
      type: object
      additionalProperties: false
      properties:
        capacity: {type: integer, minimum: 1}
        rate: {type: number, minimum: 1.0e-9, maximum: 0.9}
        trust: {type: string, enum: [primary, replicas]}

  responses:
    Added:
      description: Every key is in.
      content:
        application/json:
          schema:
            type: object
            required: [added]
            properties:
              added: {type: integer}
    Error:
      description: Later releases may add codes.
      content:
        application/json:
          schema:
            type: object
            required: [code, message]
            properties:
              code:
                type: string
                description: >
                  invalid_argument (400), limit_exceeded (400, 413), unauthorized (401), forbidden (403),
                  not_found and no_such_route (404), wrong_method (405), already_exists and superseded (409),
                  misconfigured (502), unavailable, needs_rebuild and overloaded (503).
              message: {type: string, description: Names the cause.}
