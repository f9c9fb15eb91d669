<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <!-- What both archives hold. Fiji's updater tracks lib, and Fiji loads no jars from there. -->
  <files>
    <file><source>config/jvm.options</source><outputDirectory>lib/phaseless</outputDirectory></file>
    <file><source>config/jit.json</source><outputDirectory>lib/phaseless</outputDirectory></file>
    <file><source>LICENSE</source><outputDirectory>lib/phaseless</outputDirectory></file>
    <file><source>README.md</source><outputDirectory>lib/phaseless</outputDirectory></file>
  </files>
  <fileSets>
    <fileSet><directory>docs</directory><outputDirectory>lib/phaseless/docs</outputDirectory></fileSet>
    <!-- It is there only for the platform that builds. -->
    <fileSet>
      <directory>target/runtime/${platform}</directory>
      <outputDirectory>lib/phaseless/runtime</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet><outputDirectory>lib/phaseless/jars</outputDirectory><scope>runtime</scope></dependencySet>
  </dependencySets>
</component>
