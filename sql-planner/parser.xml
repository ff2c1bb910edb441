<?xml version="1.0" encoding="UTF-8"?>
<!-- Run by pom.xml. FMPP assembles the grammar in target/grammar, and JavaCC turns it into target/parser. -->
<project default="generate">
  <property name="codegen" location="compiler/src/main/codegen"/>

  <!-- Written last, so that a run that failed is tried again. -->
  <property name="stamp" location="target/grammar/generated"/>

  <uptodate property="current" targetfile="${stamp}">
    <srcresources>
      <fileset dir="${codegen}"/>
      <filelist dir="." files="parser.xml pom.xml ../pom.xml"/>
    </srcresources>
  </uptodate>

  <target name="generate" unless="current">
    <delete dir="target/grammar"/>
    <delete dir="target/parser"/>

    <taskdef name="fmpp" classname="fmpp.tools.AntTask"/>
    <fmpp configuration="${codegen}/config.fmpp" sourceRoot="${codegen}/templates" outputRoot="target/grammar"/>

    <java classname="javacc" classpathref="maven.plugin.classpath" fork="true" outputproperty="report" resultproperty="status">
      <!-- Calcite's grammar settles its choice conflicts by order, and would get a warning for each. -->
      <arg value="-SANITY_CHECK=false"/>
      <arg value="-GRAMMAR_ENCODING=UTF-8"/>
      <arg value="-OUTPUT_DIRECTORY=target/parser/dev/anabranch/compiler/parse"/>
      <arg file="target/grammar/javacc/Parser.jj"/>
    </java>
    <fail message="${report}">
      <condition>
        <isfailure code="${status}"/>
      </condition>
    </fail>

    <!-- JavaCC makes these two for every statement, and nobody reads their stack traces. -->
    <replace file="target/parser/dev/anabranch/compiler/parse/Grammar.java" encoding="UTF-8" failOnNoReplacements="true"
        token="class LookaheadSuccess extends java.lang.Error { }"
        value="class LookaheadSuccess extends java.lang.Error { LookaheadSuccess() { super(null, null, false, false); } }"/>
    <replace file="target/parser/dev/anabranch/compiler/parse/SimpleCharStream.java" encoding="UTF-8" failOnNoReplacements="true"
        token="throw new java.io.IOException();"
        value="throw new java.io.IOException() { @Override public Throwable fillInStackTrace() { return this; } };"/>

    <touch file="${stamp}"/>
  </target>
</project>
