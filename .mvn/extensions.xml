<?xml version="1.0" encoding="UTF-8"?>
<extensions xmlns="http://maven.apache.org/EXTENSIONS/1.0.0">
  <!-- Adds settings.xml to the user's own settings, as Maven 4 does by itself. The options -s and -gs
       would replace those, and Maven 3.8 resolves their paths against the current folder. -->
  <extension>
    <groupId>com.github.gzm55.maven</groupId>
    <artifactId>project-settings-extension</artifactId>
    <version>0.3.5</version>
  </extension>
</extensions>
