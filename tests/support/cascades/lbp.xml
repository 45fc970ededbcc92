<?xml version="1.0"?>
<!-- Untrained. It finds a cell that is brighter than the eight around it, at two sizes. -->
<opencv_storage><cascade>
<featureType>LBP</featureType><width>12</width><height>12</height>
<stages>
  <_><stageThreshold>0</stageThreshold><weakClassifiers>
    <_><internalNodes>0 -1 0 1 0 0 0 0 0 0 0</internalNodes><leafValues>1 -1</leafValues></_>
  </weakClassifiers></_>
  <_><stageThreshold>0</stageThreshold><weakClassifiers>
    <_><internalNodes>0 -1 1 1 0 0 0 0 0 0 0</internalNodes><leafValues>1 -1</leafValues></_>
  </weakClassifiers></_>
</stages>
<features><_><rect>0 0 4 4</rect></_><_><rect>3 3 2 2</rect></_></features>
</cascade></opencv_storage>
