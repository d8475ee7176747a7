# Each alert is quiet at 10 minutes, and fires once its fault has begun at 15.
rule_files: [../../deploy/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'caddie_job_disagreements_total', values: 0x14 1x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieSolverDisagreement, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieSolverDisagreement
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "Two methods disagreed on a result. The log has the position; report it." }
  - interval: 1m
    input_series:
      - { series: 'up{job="caddie"}', values: 1x14 0x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieApiDown, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieApiDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "No API replica answers." }
  - interval: 1m
    input_series:
      - { series: 'caddie_redis_up{instance="a"}', values: 1x30 }
      - { series: 'caddie_redis_up{instance="b"}', values: 1x14 0x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieRedisDown, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieRedisDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "An API replica cannot reach Redis, so it refuses jobs." }
  - interval: 1m
    input_series:
      - { series: 'caddie_workers', values: 0x30 }
      - { series: 'caddie_unfinished_shards', values: 0x14 9x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieNoWorkers, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieNoWorkers
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "Jobs are waiting, and no worker is alive." }
  - interval: 1m
    input_series:
      - { series: 'caddie_redis_refuses_writes{cause="disk"}', values: 0x14 1x15 }
      - { series: 'caddie_workers', values: 1x14 0x15 }
      - { series: 'caddie_unfinished_shards', values: 9x30 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieRedisRefusesWrites, exp_alerts: [] }
      - { eval_time: 28m, alertname: CaddieNoWorkers, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieRedisRefusesWrites
        exp_alerts:
          - exp_labels: { severity: critical, cause: disk }
            exp_annotations: { summary: "Redis refuses writes (disk), so jobs wait. /readyz/jobs says more." }
  - interval: 1m
    input_series:
      - { series: 'caddie_workers', values: 2x30 }
      - { series: 'caddie_oldest_waiting_seconds', values: 2x14 90+60x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieQueueStalled, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieQueueStalled
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Workers are alive, yet a shard has waited over a minute. Redis may be full." }
  - interval: 1m
    input_series:
      - { series: 'caddie_shard_retries_total{instance="a",cause="lease"}', values: 0+4x14 80+20x15 }
      - { series: 'caddie_shard_retries_total{instance="b",cause="lease"}', values: 0+4x14 80+20x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieShardsRetrying, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieShardsRetrying
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Shards keep being sent again: workers are crashing, or losing Redis." }
  - interval: 1m
    input_series:
      - { series: 'caddie_jobs{state="failed"}', values: 0x14 1x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieJobFailed, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieJobFailed
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "A job has failed. Read its error, then resume or delete it." }
  - interval: 1m
    input_series:
      - { series: 'caddie_http_requests_total{route="/v1/hint",status="200"}', values: 0+100x30 }
      - { series: 'caddie_http_requests_total{route="/v1/hint",status="503"}', values: 0+1x14 50+30x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieServerErrors, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieServerErrors
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over 5% of requests fail, or are refused as overload." }
  - interval: 1m
    input_series:
      - { series: 'caddie_redis_unfit{cause="eviction"}', values: 0x14 1x15 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieRedisUnfit, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieRedisUnfit
        exp_alerts:
          - exp_labels: { severity: critical, cause: eviction }
            exp_annotations: { summary: "Redis is set up to lose jobs (eviction), so they are refused. /readyz/jobs says more." }
  # Deep hints take up to a second and a half throughout, which is no fault.
  - interval: 1m
    input_series:
      - { series: 'caddie_hint_duration_seconds_bucket{effort="normal",cache="hit",le="0.001"}', values: 0+9000x14 126000x15 }
      - { series: 'caddie_hint_duration_seconds_bucket{effort="normal",cache="hit",le="0.2"}', values: 0+9000x30 }
      - { series: 'caddie_hint_duration_seconds_bucket{effort="normal",cache="hit",le="+Inf"}', values: 0+9000x30 }
      - { series: 'caddie_hint_duration_seconds_bucket{effort="normal",cache="miss",le="0.2"}', values: 0+100x14 1400+50x15 }
      - { series: 'caddie_hint_duration_seconds_bucket{effort="normal",cache="miss",le="0.8"}', values: 0+100x30 }
      - { series: 'caddie_hint_duration_seconds_bucket{effort="normal",cache="miss",le="+Inf"}', values: 0+100x30 }
      - { series: 'caddie_hint_duration_seconds_bucket{effort="deep",cache="miss",le="1.6"}', values: 0+10x30 }
      - { series: 'caddie_hint_duration_seconds_bucket{effort="deep",cache="miss",le="+Inf"}', values: 0+10x30 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CaddieSlowHints, exp_alerts: [] }
      - eval_time: 28m
        alertname: CaddieSlowHints
        exp_alerts:
          - exp_labels: { severity: warning, effort: normal, cache: hit }
            exp_annotations: { summary: "Over 5% of normal hints are slow (cache hit). The API needs more cores." }
          - exp_labels: { severity: warning, effort: normal, cache: miss }
            exp_annotations: { summary: "Over 5% of normal hints are slow (cache miss). The API needs more cores." }
