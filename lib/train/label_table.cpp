#include "train/label_table.h"

#include <algorithm>
#include <functional>
#include <map>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "train/csv.h"

namespace facekit {
namespace {

namespace fs = std::filesystem;
using Cells = std::vector<std::string>;

constexpr std::uintmax_t kMaxTableBytes = std::uintmax_t{256} << 20;

/// So that "Hard hat", "hard_hat" and "HARD-HAT" name one column.
std::string column_key(std::string_view name) { return joined(split(lowered(name), " _-"), "_"); }

/// The header is the first line with a `file` cell and another; its separator is the table's.
std::pair<Cells, CsvReader> find_header(std::string_view text) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto line = take_line(text);
    for (const char separator : {',', ';', '\t', '|'}) {
      Cells cells = line.empty() || std::ranges::count(line, '"') % 2 != 0
                        ? Cells()
                        : *CsvReader(line, separator).next();
      std::ranges::transform(cells, cells.begin(), column_key);
      if (std::ranges::count(cells, "file") > 0 && std::ssize(cells) - std::ranges::count(cells, "") > 1) {
        return {cells, CsvReader(text, separator, number + 1)};
      }
    }
  }
  throw Error("no line of it names a 'file' column and a label column");
}

/// Windows writes backslashes, which are also legal in a name.
fs::path resolve(const fs::path& folder, std::string file) {
  std::error_code unread;
  if (!fs::exists(folder / file, unread)) {
    std::ranges::replace(file, '\\', '/');
  }
  return (folder / file).lexically_normal();
}

/// A row may stop short of the header's last column.
std::string cell_at(const Cells& cells, std::size_t index) {
  return index < cells.size() ? cells[index] : "";
}

bool unlabelled(const std::string& cell) {
  constexpr auto kMarks = std::to_array<std::string_view>({"", "-", "?", "#n/a", "n/a", "na", "nan", "null"});
  return std::ranges::count(kMarks, lowered(cell)) > 0;
}

}  // namespace

LabelTable LabelTable::from_csv(const fs::path& path) try {
  const std::string bytes = read_file(path, kMaxTableBytes);
  if (bytes.find('\0') != std::string::npos) {
    throw Error("it is not text in UTF-8; save it as CSV in that encoding");
  }
  LabelTable table;
  table.name_ = path;
  auto [header, reader] = find_header(std::string_view(bytes).substr(bytes.starts_with("\uFEFF") ? 3 : 0));
  table.header_ = header;
  const std::size_t file = std::ranges::find(header, "file") - header.begin();
  while (auto cells = reader.next()) {
    const std::string line = "line " + std::to_string(reader.line());
    if (cells->size() > header.size() &&
        !std::all_of(cells->begin() + std::ssize(header), cells->end(), std::mem_fn(&std::string::empty))) {
      throw Error(line +
                  " has more cells than the header; put quotes around a cell that holds the separator");
    }
    if (const std::string name = cell_at(*cells, file); !name.empty() && column_key(name) != "file") {
      table.rows_.push_back(
          {resolve(path.parent_path(), name), line + " of " + in_quotes(table.name_), std::move(*cells)});
    }
  }
  return table;
} catch (const Error& error) {
  throw Error("cannot read the labels " + in_quotes(path.string()) + ": " + error.what());
}

LabelTable LabelTable::from_folder(const fs::path& folder, const std::vector<fs::path>& pictures) {
  LabelTable table;
  table.name_ = folder;
  for (const fs::path& picture : pictures) {
    const fs::path subfolder = picture.lexically_relative(folder).parent_path();
    const std::string label = subfolder.empty() ? "" : subfolder.begin()->string();
    table.rows_.push_back({picture, "the folder " + in_quotes((folder / label).string()), {label}});
  }
  return table;
}

bool LabelTable::has_column(const std::string& name) const {
  return header_.empty() || std::ranges::count(header_, column_key(name)) > 0;
}

std::vector<std::string> LabelTable::column(const std::string& name) const {
  const auto matches = std::ranges::count(header_, column_key(name));
  if (!header_.empty() && matches != 1) {
    throw Error(in_quotes(name_) + (matches == 0 ? " has no column " : " has more than one column ") +
                in_quotes(name) + "; its columns are " + joined(header_));
  }
  const std::size_t index = std::ranges::find(header_, column_key(name)) - header_.begin();
  std::map<std::string, std::map<std::string, std::size_t>> spellings;
  for (const Row& row : rows_) {
    ++spellings[lowered(cell_at(row.cells, index))][cell_at(row.cells, index)];
  }
  for (const auto& [label, forms] : spellings) {
    if (!is_utf8(label)) {
      throw Error("the label " + in_quotes(label) + " in " + in_quotes(name_) +
                  " is not UTF-8; save it in that encoding");
    }
  }
  Cells cells(rows_.size());
  std::ranges::transform(rows_, cells.begin(), [&](const Row& row) {
    const auto by_use = [](const auto& entry) { return std::tie(entry.second, entry.first); };
    const std::string cell = cell_at(row.cells, index);
    return !header_.empty() && unlabelled(cell)
               ? std::string()
               : std::ranges::max_element(spellings[lowered(cell)], {}, by_use)->first;
  });
  return cells;
}

}  // namespace facekit
