#include "data/tables/xml_archive.h"

#include <simdjson.h>
#include <zip.h>

#include <cstring>

#include "base/error.h"

namespace interlock {
namespace {

class PrefixRemover final : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    remove_prefix(node);
    for (const pugi::xml_attribute attribute : node.attributes()) remove_prefix(attribute);
    return true;
  }

 private:
  static void remove_prefix(auto item) {
    if (const char* colon = std::strchr(item.name(), ':')) item.set_name(std::string(colon + 1).c_str());
  }
};

}  // namespace

void XmlArchive::Discard::operator()(zip* archive) const { zip_discard(archive); }

XmlArchive::XmlArchive(std::string file, std::string bytes) : file_(std::move(file)), bytes_(std::move(bytes)) {
  zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (archive_) return;
  zip_source_free(source);
  refuse("its ZIP structure is broken or cut short");
}

void XmlArchive::refuse(const std::string& cause) const {
  throw InputError(Location{file_}, "cannot read this as an .xlsx workbook: {}; save it again as .xlsx or CSV", cause);
}

std::string XmlArchive::unpack(const std::string& part) {
  zip_stat_t stat;
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &stat) != 0) refuse("it has no " + part);
  if (stat.size > kMaxBytes - unpacked_) refuse(fmt::format("it unpacks to more than {} MiB", kMaxBytes >> 20));
  unpacked_ += stat.size;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> entry(zip_fopen_index(archive_.get(), stat.index, 0),
                                                                 &zip_fclose);
  std::string bytes(stat.size, '\0');
  char beyond = 0;  // Reading past the end is what verifies the checksum.
  if (!entry || zip_fread(entry.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(entry.get(), &beyond, 1) != 0) {
    refuse(part + " is damaged");
  }
  return bytes;
}

pugi::xml_document XmlArchive::parse(const std::string& part) {
  const std::string bytes = unpack(part);
  pugi::xml_document document;
  if (!simdjson::validate_utf8(bytes) ||
      !document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata_single)) {
    refuse(part + " is not well-formed XML in UTF-8");
  }
  PrefixRemover remover;
  document.traverse(remover);
  return document;
}

}  // namespace interlock
