<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Sizes, names and likely slips. Layout is the formatter's job. -->
<module name="Checker">
  <module name="FileLength"><property name="max" value="300"/></module>
  <module name="TreeWalker">
    <module name="MethodLength"><property name="max" value="70"/></module>
    <module name="CyclomaticComplexity">
      <property name="max" value="20"/>
      <property name="switchBlockAsSingleDecisionPoint" value="true"/>
    </module>
    <module name="NestedForDepth"><property name="max" value="3"/></module>
    <module name="NestedIfDepth"><property name="max" value="2"/></module>
    <module name="ParameterNumber"><property name="max" value="8"/></module>
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="ModifierOrder"/>
    <module name="OneTopLevelClass"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="ConstantName"/>
    <module name="MissingJavadocType"/>
  </module>
</module>
