# The deployment that `flamesmith schedule` makes. That command fills in its name, its schedule and
# its parameters, and the project's folder as the one to run in.
deployments:
  - name: refresh
    entrypoint: pipeline/flows.py:refresh
    tags: [flamesmith]
    schedules:
      - cron: "0 2 * * *"
    parameters:
      retrain: false
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW  # a run that falls due during another is dropped
    work_pool:
      name: flamesmith
      job_variables:
        env:
          DO_NOT_TRACK: "1"
          PREFECT_SERVER_ANALYTICS_ENABLED: "false"
