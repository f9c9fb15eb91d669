<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <!-- Unpacks into the host's folder. The worker's jars stay outside plugins and jars, which Fiji loads. -->
  <id>fiji</id>
  <formats><format>zip</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file><source>target/phaseless-plugin.jar</source><outputDirectory>plugins</outputDirectory><destName>Phaseless_.jar</destName></file>
    <file><source>config/jvm.options</source><outputDirectory>phaseless</outputDirectory></file>
    <file><source>config/jit.json</source><outputDirectory>phaseless</outputDirectory></file>
    <file><source>LICENSE</source><outputDirectory>phaseless</outputDirectory></file>
  </files>
  <fileSets>
    <fileSet><directory>macros</directory><outputDirectory>macros/Phaseless</outputDirectory></fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet><outputDirectory>phaseless/lib</outputDirectory><scope>runtime</scope></dependencySet>
  </dependencySets>
</assembly>
