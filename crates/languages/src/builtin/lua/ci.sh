# needs: lua5.4:lua5.4 luacheck:lua-check
luacheck --quiet --std lua54 judge_driver.lua
