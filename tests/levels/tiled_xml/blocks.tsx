<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="blocks" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="blocks.png" width="64" height="32"/>
 <tile id="1" type="slope">
  <objectgroup>
   <object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup>
   <object id="1" x="0" y="0" width="16" height="4">
    <properties><property name="one_way" type="bool" value="true"/></properties>
   </object>
  </objectgroup>
 </tile>
 <tile id="3" type="ladder"/>
 <tile id="4" type="crate">
  <properties>
   <property name="friction" type="float" value="0.25"/>
   <property name="loot" value="nothing"/>
  </properties>
  <objectgroup>
   <object id="1" x="0" y="0" width="8" height="4"/>
  </objectgroup>
 </tile>
</tileset>
