<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <!-- Unpacks into the host's folder. -->
  <id>fiji</id>
  <formats><format>zip</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file><source>target/phaseless-plugin.jar</source><outputDirectory>plugins</outputDirectory><destName>Phaseless_.jar</destName></file>
  </files>
  <fileSets>
    <fileSet><directory>macros</directory><outputDirectory>macros/Phaseless</outputDirectory></fileSet>
  </fileSets>
  <componentDescriptors><componentDescriptor>src/assembly/core.xml</componentDescriptor></componentDescriptors>
</assembly>
