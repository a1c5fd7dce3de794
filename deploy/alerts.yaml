# Prometheus alert rules. They expect weft to be scraped as the job "weft".
groups:
  - name: weft
    rules:
      - alert: WeftDown
        expr: absent(up{job="weft"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of weft is running.
      - alert: WeftDisconnected
        expr: max(weft_sockets) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica has a socket to Slack. Run weft doctor.
      - alert: WeftStoreDown
        expr: weft_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: weft cannot reach its store, and Slack resends an event for only about five minutes.
      - alert: WeftNotSaving
        expr: increase(weft_unsaved_events_total[5m]) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: weft failed to save events. The store may be full or read-only.
      - alert: WeftBacklog
        expr: max(weft_backlog_threads) > 100
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} threads are waiting or being answered."
      - alert: WeftTurnsFailing
        expr: |
          sum(increase(weft_turns_total{outcome="failed"}[15m])) >= 3
          and sum(increase(weft_turns_total{outcome="failed"}[15m])) > 0.1 * sum(increase(weft_turns_total[15m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: More than a tenth of weft's turns fail.
      - alert: WeftModelErrors
        expr: sum(increase(weft_model_errors_total[10m])) >= 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Calls to the model keep failing. Run weft doctor.
      - alert: WeftSlow
        expr: histogram_quantile(0.5, sum by (le) (rate(weft_first_words_seconds_bucket[15m]))) > 30
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Half of weft's answers take over 30 seconds to begin.
      - alert: WeftRateLimited
        expr: sum by (method) (rate(weft_slack_refusals_total[10m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Slack keeps refusing {{ $labels.method }} for its rate, so answers are late.
