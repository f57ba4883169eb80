import * as codes from '../../kernel/assembly/codes.ts';
import { recordTime } from '../columns/record-time.ts';
import { columnsOf, converted, type Format, field } from '../format.ts';

/** Spreadsheets save the tabs as one of the others. */
const SEPARATORS = ['\t', ',', ';', '|'];
const ENDS_IN_DIGIT = /\d[\s,;|]*$/;

export const telecom: Format = {
  name: 'telecom',
  description: 'a phone number, then counters of packets and bytes and a status',
  mayFit: (sample) => sample.lines().some((line) => line.length > 16 && ENDS_IN_DIGIT.test(line.slice(-64))),
  layout(sample) {
    const phone = field(codes.TELECOM_PHONE);
    const recordsWith = (separator: string) => sample.fields({ kind: 'telecom', separator }, []).length;
    const counts = SEPARATORS.map(recordsWith);
    const separator = SEPARATORS[counts.indexOf(Math.max(...counts))] as string;
    const scanner = { kind: 'telecom', separator } as const;
    const phones = sample.fields(scanner, [phone]).flat();
    return {
      scanner,
      // A table of its own with a header and an address in its third column has the short layout's shape.
      isDoubtful: phones.filter((text) => /^\+?\d{5,}$/.test(String(text))).length * 2 < phones.length,
      columns: columnsOf({
        time: recordTime([field(codes.TELECOM_TIME)]),
        phone,
        mac: field(codes.TELECOM_MAC),
        ssid: field(codes.TELECOM_SSID),
        ip: field(codes.TELECOM_IP),
        host: field(codes.TELECOM_HOST),
        category: field(codes.TELECOM_CATEGORY),
        up_packets: converted(field(codes.TELECOM_UP_PACKETS), 'integer'),
        down_packets: converted(field(codes.TELECOM_DOWN_PACKETS), 'integer'),
        up_bytes: converted(field(codes.TELECOM_UP_BYTES), 'integer'),
        down_bytes: converted(field(codes.TELECOM_DOWN_BYTES), 'integer'),
        status: converted(field(codes.TELECOM_STATUS), 'integer'),
      }),
    };
  },
};
