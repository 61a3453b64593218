# For .gitlab-ci.yml. Add a pipeline schedule, and the four HISTORY_ keys as masked CI/CD variables. Protect the two
# that can write.
.profile:
  image: golang:bookworm
  variables:
    GIT_DEPTH: "0" # for the commits between the nights
    REMOTE: history:perf-history/profiles
    BENCHMARK: server
    RCLONE_CONFIG_HISTORY_TYPE: s3
    RCLONE_CONFIG_HISTORY_PROVIDER: AWS
    RCLONE_CONFIG_HISTORY_REGION: eu-west-1
    RCLONE_CONFIG_HISTORY_NO_CHECK_BUCKET: "true"
  before_script:
    - make -C tools/profdb deps install
    - apt-get update && apt-get install -y rclone
    - go test -run '^$' -bench '^BenchmarkParse$' -benchtime 10s -cpuprofile cpu.pb.gz ./server >bench.txt

nightly profile:
  extends: .profile
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  variables:
    RCLONE_CONFIG_HISTORY_ACCESS_KEY_ID: $HISTORY_KEY_ID
    RCLONE_CONFIG_HISTORY_SECRET_ACCESS_KEY: $HISTORY_SECRET
  script:
    - sh ci/judge.sh night cpu.pb.gz --results bench.txt

profile of a merge request:
  extends: .profile
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    RCLONE_CONFIG_HISTORY_ACCESS_KEY_ID: $HISTORY_READER_KEY_ID
    RCLONE_CONFIG_HISTORY_SECRET_ACCESS_KEY: $HISTORY_READER_SECRET
  script:
    - sh ci/judge.sh change cpu.pb.gz --results bench.txt
