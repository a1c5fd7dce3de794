rule_files: [../alerts.yaml]
tests:
  - name: one healthy replica is enough
    interval: 1m
    input_series:
      - {series: 'up{job="weft", instance="a"}', values: 1x30}
      - {series: 'up{job="weft", instance="b"}', values: 0x30}
      - {series: 'weft_sockets{instance="a"}', values: 2x30}
      - {series: 'weft_turns_total{outcome="done"}', values: 0+50x30}
      - {series: 'weft_turns_total{outcome="failed"}', values: 0+1x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}
  - name: everything is wrong
    interval: 1m
    input_series:
      - {series: 'up{job="weft"}', values: 0x30}
      - {series: weft_sockets, values: 0x30}
      - {series: weft_store_up, values: 0x30}
      - {series: weft_unsaved_events_total, values: 0+1x30}
      - {series: weft_backlog_threads, values: 500x30}
      - {series: 'weft_turns_total{outcome="failed"}', values: 0+1x30}
      - {series: weft_model_errors_total, values: 0+1x30}
      - {series: 'weft_first_words_seconds_bucket{le="32"}', values: 0x30}
      - {series: 'weft_first_words_seconds_bucket{le="+Inf"}', values: 0+1x30}
      - {series: 'weft_slack_refusals_total{method="chat.update"}', values: 0+60x30}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{value: 9}]
