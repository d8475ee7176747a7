# Every API replica reports the same job metrics, so queries take their max. HTTP metrics add up.
groups:
  - name: caddie
    rules:
      - alert: CaddieSolverDisagreement
        expr: sum(increase(caddie_disagreements_total[1h])) > 0 or max(increase(caddie_job_disagreements_total[1h])) > 0
        labels: { severity: critical }
        annotations: { summary: "Two methods disagreed on a result. The log has the position; report it." }

      - alert: CaddieApiDown
        expr: absent(up{job="caddie"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "No API replica answers." }

      - alert: CaddieRedisDown
        expr: min(caddie_redis_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "An API replica cannot reach Redis, so it refuses jobs." }

      - alert: CaddieRedisRefusesWrites
        expr: max by (cause) (caddie_redis_refuses_writes) > 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "Redis refuses writes ({{ $labels.cause }}), so jobs wait. /readyz/jobs says more." }

      - alert: CaddieRedisUnfit
        expr: max by (cause) (caddie_redis_unfit) > 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "Redis is set up to lose jobs ({{ $labels.cause }}), so they are refused. /readyz/jobs says more." }

      # A Redis that refuses all writes takes no heartbeats either.
      - alert: CaddieNoWorkers
        expr: max(caddie_workers) == 0 and max(caddie_unfinished_shards) > 0 unless max(caddie_redis_refuses_writes{cause!="memory"}) > 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "Jobs are waiting, and no worker is alive." }

      - alert: CaddieQueueStalled
        expr: max(caddie_oldest_waiting_seconds) > 60 and max(caddie_workers) > 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "Workers are alive, yet a shard has waited over a minute. Redis may be full." }

      - alert: CaddieShardsRetrying
        expr: max(sum without (cause) (increase(caddie_shard_retries_total[10m]))) > 50
        labels: { severity: warning }
        annotations: { summary: "Shards keep being sent again: workers are crashing, or losing Redis." }

      - alert: CaddieJobFailed
        expr: max(caddie_jobs{state="failed"}) > 0
        labels: { severity: warning }
        annotations: { summary: "A job has failed. Read its error, then resume or delete it." }

      - alert: CaddieServerErrors
        expr: sum(rate(caddie_http_requests_total{status=~"5..",route=~"/v1/.*"}[5m])) / sum(rate(caddie_http_requests_total{route=~"/v1/.*"}[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Over 5% of requests fail, or are refused as overload." }

      # Hits and misses are judged apart, or a daily deal's many hits would hide its slow misses.
      - alert: CaddieSlowHints
        expr: >-
          histogram_quantile(0.95, sum by (effort, cache, le) (rate(caddie_hint_duration_seconds_bucket{cache="hit"}[5m]))) > 0.05
          or histogram_quantile(0.95, sum by (effort, cache, le) (rate(caddie_hint_duration_seconds_bucket{effort!="deep"}[5m]))) > 0.4
          or histogram_quantile(0.95, sum by (effort, cache, le) (rate(caddie_hint_duration_seconds_bucket{effort="deep"}[5m]))) > 3.2
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Over 5% of {{ $labels.effort }} hints are slow (cache {{ $labels.cache }}). The API needs more cores." }
