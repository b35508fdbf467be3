<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="judge" {{ counts|safe }}>
{%- for (name, result, tests) in suites %}
    <testsuite name="{{ name }}" {{ self::counts(tests.iter())|safe }} time="{{ "{:.3}"|format(self::seconds(tests)) }}">
        <properties>
            <property name="verdict" value="{{ result.verdict }}"/>
            <property name="score" value="{{ result.score }}"/>
        </properties>
    {%- for test in tests %}
        <testcase name="{{ test.name }}" classname="{{ name }}"
        {%- if let Some(seconds) = test.seconds %} time="{{ "{:.3}"|format(seconds) }}"{% endif %}
        {%- if let Some(details) = test.failure %}>
            {%- let kind = self::kind(test.verdict) %}
            <{{ kind }} message="{{ test.verdict }}: {{ test.message }}" type="{{ test.verdict }}">{{ details }}</{{ kind }}>
        </testcase>
        {%- else if test.verdict != Verdict::AC && test.seconds.is_some() %}>
            <system-out>{{ test.verdict }}, as declared: {{ test.message }}</system-out>
        </testcase>
        {%- else %}/>
        {%- endif %}
    {%- endfor %}
    </testsuite>
{%- endfor %}
</testsuites>

