<?xml version="1.0"?>
<!-- Untrained. It finds a bright left half that is brighter along one diagonal. -->
<opencv_storage><cascade>
<featureType>HAAR</featureType><width>12</width><height>12</height>
<stages>
  <_><stageThreshold>0</stageThreshold><weakClassifiers>
    <_><internalNodes>0 -1 0 0.7</internalNodes><leafValues>-1 1</leafValues></_>
  </weakClassifiers></_>
  <_><stageThreshold>0</stageThreshold><weakClassifiers>
    <_><internalNodes>0 1 1 0.03 -1 -2 0 0.9</internalNodes><leafValues>-1 1 -1</leafValues></_>
  </weakClassifiers></_>
</stages>
<features>
  <_><rects><_>0 0 12 12 -1</_><_>0 0 6 12 2</_></rects></_>
  <_><rects><_>6 0 6 6 -1</_><_>6 0 3 6 2</_></rects><tilted>1</tilted></_>
</features>
</cascade></opencv_storage>
