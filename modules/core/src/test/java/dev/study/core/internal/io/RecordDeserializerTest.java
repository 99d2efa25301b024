package dev.study.core.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.TrialId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

class RecordDeserializerTest {
    record Sample(
            @Nullable String name,
            int count,
            @Nullable Long most,
            @Nullable TrialId trial,
            @Nullable List<Sample> parts) {
        Sample {
            if (count < 0) {
                throw new IllegalArgumentException("below zero");
            }
        }
    }

    @Test
    void aRecordIsReadOrRefusedJustAsJacksonDoesIt() {
        var jackson = new JsonMapper();
        """
        {"name":"a","count":1,"most":2,"trial":"r1-s1-a1","parts":[{"name":"b","count":3}]}
        {"name":"a","count":1,"most":null,"trial":null,"parts":[],"later":{"count":9}}
        { "parts" : [] , "later" : [1], "count" : 1, "n\\u0061me" : "a" }
        {"name":"a","count":1}
        {"name":"a"}
        {"name":"a","count":null}
        {"name":"a","count":-1}
        {"name":"a","count":"many"}
        {"name":"a","count":1,"trial":"none"}
        {"name":"a","count":1
        {"name":"a","count":1} 1
        {}
        []
        "a"
        """.lines()
                .forEach(text -> assertThat(outcome(Json.MAPPER, text)).as(text).isEqualTo(outcome(jackson, text)));
    }

    private static Object outcome(JsonMapper mapper, String text) {
        try {
            return mapper.readValue(text.getBytes(java.nio.charset.StandardCharsets.UTF_8), Sample.class);
        } catch (JacksonException e) {
            return e.getClass() + e.getOriginalMessage();
        }
    }
}
