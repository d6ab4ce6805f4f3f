# Prometheus alert rules for bloomline-serve.
groups:
  - name: bloomline
    rules:
      - alert: BloomlineUnknownAnswers
        expr: |
          sum by (filter) (rate(bloomline_answers_total{answer="unknown"}[5m]))
            > 0.01 * sum by (filter) (rate(bloomline_answers_total[5m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of the answers of {{ $labels.filter }} are unknown, and fall through to its source.

      - alert: BloomlineFilterCannotAnswer
        expr: |
          max by (filter) (bloomline_filter_unknown_shards) > 0
            or max by (filter) (bloomline_filter_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: All or part of {{ $labels.filter }} cannot answer. If Redis is up and no rebuild is running, begin one.

      - alert: BloomlineRateAboveTarget
        expr: max by (filter) (bloomline_filter_rate / bloomline_filter_target_rate) > 1.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The false-positive rate of {{ $labels.filter }} is above its target. Rebuild it with a larger capacity.

      - alert: BloomlineNoTrustedReplica
        expr: max by (filter) (bloomline_filter_replicas) == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Part of {{ $labels.filter }} would not survive a failover. Rebuild it once the replicas are back.

      - alert: BloomlineRebuildLeftOpen
        expr: max by (filter) (bloomline_filter_rebuilding) == 1
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: A rebuild of {{ $labels.filter }} is still open, and doubles its memory and its writes.

      - alert: BloomlineRequestsFailing
        expr: |
          sum by (route) (rate(bloomline_http_requests_total{route=~"add|query",status=~"404|5.."}[5m]))
            > 0.01 * sum by (route) (rate(bloomline_http_requests_total[5m]))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of {{ $labels.route }} requests fail, or name a filter that is gone.

      - alert: BloomlineSlowQueries
        expr: |
          histogram_quantile(0.99,
            sum by (le) (rate(bloomline_http_request_duration_seconds_bucket{route="query"}[5m]))) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The 99th percentile of query latency is above 200 ms.
