#include "ingest/formats/otlp/layout.h"

const struct otlp_field otlp_layout[OTLP_TYPES][OTLP_FIELDS] = {
    [OTLP_DATA][DATA_RESOURCES] = {"resourceProfiles", OTLP_RESOURCES, true},
    [OTLP_DATA][DATA_DICTIONARY] = {"dictionary", OTLP_DICTIONARY},
    [OTLP_RESOURCES][RESOURCES_RESOURCE] = {"resource", OTLP_RESOURCE},
    [OTLP_RESOURCES][RESOURCES_SCOPES] = {"scopeProfiles", OTLP_SCOPE, true},
    [OTLP_RESOURCE][RESOURCE_ATTRIBUTES] = {"attributes", OTLP_PAIR, true},
    [OTLP_SCOPE][SCOPE_PROFILES] = {"profiles", OTLP_PROFILE, true},
    [OTLP_PROFILE][PROFILE_TYPE] = {"sampleType", OTLP_VALUE_TYPE},
    [OTLP_PROFILE][PROFILE_SAMPLES] = {"samples", OTLP_SAMPLE, true, "sample"},
    [OTLP_PROFILE][PROFILE_START] = {"timeUnixNano", OTLP_TIME},
    [OTLP_PROFILE][PROFILE_PERIOD_TYPE] = {"periodType", OTLP_VALUE_TYPE},
    [OTLP_PROFILE][PROFILE_PERIOD] = {"period", OTLP_INTEGER},
    [OTLP_VALUE_TYPE][TYPE_NAME] = {"typeStrindex", OTLP_INTEGER},
    [OTLP_VALUE_TYPE][TYPE_UNIT] = {"unitStrindex", OTLP_INTEGER},
    [OTLP_SAMPLE][SAMPLE_STACK] = {"stackIndex", OTLP_INTEGER},
    [OTLP_SAMPLE][SAMPLE_ATTRIBUTES] = {"attributeIndices", OTLP_INTEGER, true},
    [OTLP_SAMPLE][SAMPLE_LINK] = {"linkIndex", OTLP_INTEGER},
    [OTLP_SAMPLE][SAMPLE_VALUES] = {"values", OTLP_INTEGER, true},
    [OTLP_SAMPLE][SAMPLE_TIMES] = {"timestampsUnixNano", OTLP_TIME, true},
    [OTLP_DICTIONARY][TABLE_MAPPINGS] = {"mappingTable", OTLP_MAPPING, true},
    [OTLP_DICTIONARY][TABLE_LOCATIONS] = {"locationTable", OTLP_LOCATION, true},
    [OTLP_DICTIONARY][TABLE_FUNCTIONS] = {"functionTable", OTLP_FUNCTION, true},
    [OTLP_DICTIONARY][TABLE_LINKS] = {"linkTable", OTLP_LINK, true},
    [OTLP_DICTIONARY][TABLE_STRINGS] = {"stringTable", OTLP_TEXT, true},
    [OTLP_DICTIONARY][TABLE_ATTRIBUTES] = {"attributeTable", OTLP_ATTRIBUTE, true},
    [OTLP_DICTIONARY][TABLE_STACKS] = {"stackTable", OTLP_STACK, true},
    [OTLP_STACK][STACK_LOCATIONS] = {"locationIndices", OTLP_INTEGER, true},
    [OTLP_LOCATION][LOCATION_MAPPING] = {"mappingIndex", OTLP_INTEGER},
    [OTLP_LOCATION][LOCATION_LINES] = {"lines", OTLP_LINE, true, "line"},
    [OTLP_LINE][LINE_FUNCTION] = {"functionIndex", OTLP_INTEGER},
    [OTLP_LINE][LINE_NUMBER] = {"line", OTLP_INTEGER},
    [OTLP_FUNCTION][FUNCTION_NAME] = {"nameStrindex", OTLP_INTEGER},
    [OTLP_FUNCTION][FUNCTION_SYSTEM_NAME] = {"systemNameStrindex", OTLP_INTEGER},
    [OTLP_FUNCTION][FUNCTION_FILE] = {"filenameStrindex", OTLP_INTEGER},
    [OTLP_FUNCTION][FUNCTION_LINE] = {"startLine", OTLP_INTEGER},
    [OTLP_MAPPING][MAPPING_FILE] = {"filenameStrindex", OTLP_INTEGER},
    [OTLP_ATTRIBUTE][ATTRIBUTE_KEY] = {"keyStrindex", OTLP_INTEGER},
    [OTLP_ATTRIBUTE][ATTRIBUTE_VALUE] = {"value", OTLP_ANY},
    [OTLP_PAIR][PAIR_KEY] = {"key", OTLP_TEXT},
    [OTLP_PAIR][PAIR_VALUE] = {"value", OTLP_ANY},
    [OTLP_PAIR][PAIR_KEY_INDEX] = {"keyStrindex", OTLP_INTEGER},
    [OTLP_ANY][ANY_TEXT] = {"stringValue", OTLP_TEXT},
    [OTLP_ANY][ANY_BOOL] = {"boolValue", OTLP_BOOL},
    [OTLP_ANY][ANY_INTEGER] = {"intValue", OTLP_INTEGER},
    [OTLP_ANY][ANY_REAL] = {"doubleValue", OTLP_REAL},
    [OTLP_ANY][ANY_TEXT_INDEX] = {"stringValueStrindex", OTLP_INTEGER},
};

bool otlp_field_fits(const struct otlp_field *place, const struct field *field)
{
    enum wire_type own = place->type >= OTLP_TEXT   ? WIRE_BYTES
                         : place->type >= OTLP_TIME ? WIRE_FIXED64
                                                    : WIRE_VARINT;
    return place->type == OTLP_UNUSED || field->type == own ||
           (place->is_repeated && field->type == WIRE_BYTES);
}
