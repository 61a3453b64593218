/* A Java Flight Recorder file, by way of the JDK's `jfr print`. */
#include "ingest/reader.h"

#include "ingest/input/converter.h"

static int jfr_data_bid(struct span head)
{
    return head.size >= sizeof "FLR" && memcmp(head.data, "FLR", sizeof "FLR") == 0 ? BID_CERTAIN : BID_NONE;
}

static bool read_converted(struct input *in, void *out, struct error *err)
{
    const struct reader *json = reader_named("jfr", err);
    return json && json->read(in, out, err);
}

static bool jfr_data_read(struct input *in, struct builder *out, struct error *err)
{
    /* 2048 frames are the most that the JVM records; jfr would print only 5. */
    static const struct converter jfr_print = {
        {"jfr", "print", "--json", "--events", "jdk.ExecutionSample", "--stack-depth", "2048"}, ".jfr"};
    return convert(&jfr_print, in, read_converted, out, err);
}

const struct reader jfr_data_reader = {.name = "jfr-data", .bid = jfr_data_bid, .read = jfr_data_read};
