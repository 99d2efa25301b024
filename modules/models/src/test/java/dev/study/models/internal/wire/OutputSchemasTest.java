package dev.study.models.internal.wire;

import static dev.study.models.internal.wire.WireSamples.ROUTES;
import static dev.study.models.internal.wire.WireSamples.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.models.chat.Chat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class OutputSchemasTest {
    private static final String NESTED =
            "{'type':'object','required':['properties'],'properties':{'properties':{'type':'array','items':{'type':'object','properties':{}%1$s}}}%1$s}";

    @ParameterizedTest
    @CsvSource({
        "chat, /response_format/json_schema, true",
        "responses, /text/format, true",
        "anthropic, /output_config/format, false"
    })
    void everyObjectIsClosedSoThatTheServerEnforcesIt(String route, String pointer, boolean strict) {
        JsonNode schema = json(NESTED.formatted(""));

        JsonNode format =
                ROUTES.get(route).encode(Chat.of("m", "Q").withSchema(schema)).at(pointer);

        assertThat(format.path("schema")).isEqualTo(json(NESTED.formatted(",'additionalProperties':false")));
        assertThat(format.path("strict").booleanValue(false)).isEqualTo(strict);
        assertThat(ROUTES.get(route).refusal(schema)).isEmpty();
        assertThat(schema).isEqualTo(json(NESTED.formatted("")));
    }

    @Test
    void aDescribedReferenceStandsAloneAndAChoiceOfTextsGetsItsType() {
        JsonNode schema = json("{'items':{'$ref':'#/$defs/a','description':'d'},'$defs':{'a':{'enum':['x']}}}");

        assertThat(OutputSchemas.closed(schema))
                .isEqualTo(json("{'items':{'anyOf':[{'$ref':'#/$defs/a'}],'description':'d'},"
                        + "'$defs':{'a':{'enum':['x'],'type':'string'}}}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            chat      | {'enum':['a']}                                     | type: object
            chat      | {'type':'object'}                                  | under properties
            responses | {'type':'object','properties':{'a':{}}}            | leaves out "a"
            anthropic | {'properties':{},'additionalProperties':{}}        | allows others
            anthropic | {'properties':{'n':{'minimum':0}}}                 | "/properties/n" has minimum
            chat      | {'type':'object','properties':{'a':{}},'required':['a']} | "/properties/a" needs a type
            anthropic | {'type':'array'}                                   | its items
            anthropic | {'minItems':2}                                     | minItems
            anthropic | {'$defs':{'a':{'items':{'$ref':'#/$defs/a'}}}}     | itself
            anthropic | {'$ref':'#/$defs/a','$defs':{'a':{'enum':['x']}}}  |
            gemini    | {'items':{'pattern':'a'}}                          | pattern
            gemini    | {'properties':{'pattern':{}}}                      |
            ollama    | {'const':1}                                        |
            """)
    void aSchemaThatWouldNotBeEnforcedIsNamed(String route, String schema, String why) {
        String refusal = ROUTES.get(route).refusal(json(schema)).orElse("none");

        assertThat(refusal).contains(why == null ? "none" : why);
    }
}
