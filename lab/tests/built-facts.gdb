# SPDX-License-Identifier: GPL-2.0
# Prints as JSON what a linked table module holds, in the terms of its data file.
python
import json

TABLES = {"of": ("of_ids", "compatible", "data"), "acpi": ("acpi_ids", "id", "driver_data"),
          "platform": ("platform_ids", "name", "driver_data")}
driver = gdb.parse_and_eval("mpmu_this_driver")
descriptor = gdb.lookup_type("struct mpmu_desc").pointer()
facts = {"of": [], "acpi": [], "platform": [], "on_request": {}}

for bus, (member, name, data) in TABLES.items():
    row = driver[member]
    while row and row[name][0]:
        text = row[name].string()
        facts[bus].append(text)
        reason = row[data].cast(descriptor)["on_request"]
        if reason:
            facts["on_request"][text] = reason.string()
        row += 1

symbols = gdb.execute("info variables -q -n -t mpmu_cspmu_variant", to_string=True)
facts["variants"] = [line.split()[-1].partition("[")[0] for line in symbols.splitlines()
                     if line.endswith("];") and "static" not in line.split()]
print(json.dumps(facts))
end
