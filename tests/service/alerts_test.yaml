rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'bloomline_filter_rate{filter="full"}', values: 0.02x90}
      - {series: 'bloomline_filter_target_rate{filter="full"}', values: 0.01x90}
      - {series: 'bloomline_filter_rate{filter="fine"}', values: 0.01x90}
      - {series: 'bloomline_filter_target_rate{filter="fine"}', values: 0.01x90}
      - {series: 'bloomline_answers_total{filter="fine",answer="unknown"}', values: 0x90}
      - {series: 'bloomline_answers_total{filter="fine",answer="absent"}', values: 0+100x90}
      - {series: 'bloomline_answers_total{filter="hurt",answer="unknown"}', values: 0+5x90}
      - {series: 'bloomline_answers_total{filter="hurt",answer="absent"}', values: 0+100x90}
      - {series: 'bloomline_filter_up{filter="fine"}', values: 1x90}
      - {series: 'bloomline_filter_up{filter="lost"}', values: 0x90}
      - {series: 'bloomline_filter_unknown_shards{filter="fine"}', values: 0x90}
      - {series: 'bloomline_filter_unknown_shards{filter="hurt"}', values: 1x90}
    alert_rule_test:
      - alertname: BloomlineRateAboveTarget
        eval_time: 60m
        exp_alerts:
          - exp_labels: {filter: full, severity: warning}
            exp_annotations:
              summary: The false-positive rate of full is above its target. Rebuild it with a larger capacity.
      - alertname: BloomlineUnknownAnswers
        eval_time: 60m
        exp_alerts:
          - exp_labels: {filter: hurt, severity: warning}
            exp_annotations:
              summary: Over 1% of the answers of hurt are unknown, and fall through to its source.
      - alertname: BloomlineFilterCannotAnswer
        eval_time: 60m
        exp_alerts:
          - exp_labels: {filter: hurt, severity: critical}
            exp_annotations:
              summary: All or part of hurt cannot answer. If Redis is up and no rebuild is running, begin one.
          - exp_labels: {filter: lost, severity: critical}
            exp_annotations:
              summary: All or part of lost cannot answer. If Redis is up and no rebuild is running, begin one.
