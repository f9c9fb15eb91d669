<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>cli</id>
  <formats><format>zip</format></formats>
  <baseDirectory>phaseless</baseDirectory>
  <files>
    <file><source>bin/phaseless</source><outputDirectory>bin</outputDirectory><fileMode>0755</fileMode></file>
    <file><source>bin/phaseless.cmd</source><outputDirectory>bin</outputDirectory></file>
  </files>
  <componentDescriptors><componentDescriptor>src/assembly/core.xml</componentDescriptor></componentDescriptors>
</assembly>
