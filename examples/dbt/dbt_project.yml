name: support
profile: support
flags:
  send_anonymous_usage_stats: false
models:
  support:
    staging: {+materialized: view}
    marts: {+materialized: table, +tags: [support]}
