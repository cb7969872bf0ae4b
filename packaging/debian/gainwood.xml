<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gainwood">
    <comment>Gainwood project</comment>
    <icon name="gainwood"/>
    <glob pattern="*.gainwood"/>
  </mime-type>
</mime-info>
