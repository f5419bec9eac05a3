<problem>
  <judging>
</problem>
