// A long handoff, and the commits that have overtaken much of it.
export const LONG_NOTE = "HANDOFF.md";

const FILES = {
  "src/export/csv_writer.py": "def write_rows(rows):\n    return len(rows)\n",
  "src/export/ledger.py": "def close_day():\n    return True\n",
  "src/export/formats/sepa.py": "VERSION = 3\n",
  "src/export/schedule.py": "HOUR = 2\n",
  "src/gateway.py": "def charge(amount):\n    return amount\n",
  "src/receipt.py": "TITLE = 'Receipt'\n",
  "src/settings.py": "CURRENCY = 'EUR'\n",
  Makefile: "seed:\n\techo seed\n\nreplay:\n\techo replay\n\ntest:\n\techo test\n",
};

const TEXT = `# Handoff: partial refunds

## Task
Let support refund **single line items** of an order, with the VAT of each line.

## Where things stand
- Each line is rounded before summing, in \`src/billing.py:8-10\`
- \`src/gateway.py\` sends one request for each refunded line, and never retries
- The nightly export in \`src/export/csv_writer.py\` already has a column for the refunded line
- \`src/export/ledger.py\` closes the day only after the last refund has been booked
- The bank file is built by \`src/export/formats/sepa.py\`, which needs the original mandate
- \`src/export/schedule.py\` starts all of that at two in the morning
- The receipt in \`src/receipt.py\` lists refunded lines under the total
- The currency comes from \`src/settings.py\`
- Orders keep their lines in \`src/orders.py\`

## How to try it
1. Fill the database with \`make seed\`.
2. Send yesterday's webhooks again with \`make replay\`.
3. Refund one line of order 1042, and compare the receipt with the gateway's log.

## Decisions
- Round each line, because the gateway does, and totals would otherwise differ by a cent
- Keep refunds in their own table, because an order must stay as it was invoiced
- No refund of shipping for now, because finance has not said which VAT rate applies

## Files
| File | What changed |
|---|---|
| \`src/gateway.py\` | One request for each line |
| \`src/export/csv_writer.py\` | The new column |
| \`src/receipt.py\` | The list of refunded lines |
| \`src/orders.py\` | Lines have ids |

## Next steps
1. Add an **idempotency key** to each refund request in \`src/gateway.py\`, then run \`make test\`
2. Translate the receipt into Dutch
3. Reject a refund that is larger than its line
4. Show refunded lines on the order's page
5. Write the announcement for support

## Open questions
- Does a voucher get its share back?

## Constraints
- Amounts stay integers in cents, from the form to the bank file

## Notes
The migration has run on staging, where it took four minutes. **Do not deploy** until finance has approved the new export.
`;

export function writeLongNote(project) {
  for (const [file, text] of Object.entries(FILES)) project.write(file, text);
  project.commit("Add the export and the gateway");
  project.write(LONG_NOTE, TEXT);
  project.commit("Hand over");
  project.git("rm", "-rq", "src/export");
  project.commit("Move the nightly export to the finance service");
  project.write("Makefile", "test:\n\techo test\n");
  project.commit("Drop the unused targets");
  project.write("src/receipt.py", "TITLE = 'Kassabon'\n");
  project.commit("Translate the receipt into Dutch");
  for (const [file, subject] of [
    ["src/orders.py", "Cache the totals"],
    ["src/settings.py", "Read the currency from the environment"],
    ["src/orders.py", "Sort the lines"],
    ["src/billing.py", "Log each sum"],
  ]) {
    project.write(file, `# ${subject}\n${project.read(file)}`);
    project.commit(subject);
  }
}
