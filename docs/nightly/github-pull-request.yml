# .github/workflows/pull-request.yml
name: profile of a pull request
on: pull_request
permissions:
  contents: read
jobs:
  profile:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      REMOTE: history:perf-history/profiles
      BENCHMARK: server
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for the commits between the nights
      - name: Install profdb and rclone
        run: |
          sudo make -C tools/profdb deps install
          sudo apt-get install -y rclone
      - name: Record
        run: go test -run '^$' -bench '^BenchmarkParse$' -benchtime 10s -cpuprofile cpu.pb.gz ./server >bench.txt
      - name: Pull and check
        shell: bash # so that the pipe keeps the exit status
        env:
          RCLONE_CONFIG_HISTORY_TYPE: s3
          RCLONE_CONFIG_HISTORY_PROVIDER: AWS
          RCLONE_CONFIG_HISTORY_REGION: eu-west-1
          RCLONE_CONFIG_HISTORY_ACCESS_KEY_ID: ${{ secrets.HISTORY_READER_KEY_ID }}
          RCLONE_CONFIG_HISTORY_SECRET_ACCESS_KEY: ${{ secrets.HISTORY_READER_SECRET }}
        run: sh ci/judge.sh change cpu.pb.gz --results bench.txt | tee -a "$GITHUB_STEP_SUMMARY"
